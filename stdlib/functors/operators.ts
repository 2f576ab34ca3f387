// The operators and intrinsics of the language. No result is -0, NaN or infinite.
export * from "../operators/arithmetic.ts";
export * from "../operators/bits.ts";
export * from "../operators/conversions.ts";
export * from "../operators/folds.ts";
export * from "../operators/range.ts";
export * from "../operators/symbols.ts";
