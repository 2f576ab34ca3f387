/** The implementations of the `.functor`s that stdlib/guard.dl declares. */
export const guardFunctors = {};
