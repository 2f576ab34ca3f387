import { type Functors, loadFunctors } from "../../cli/functors.ts";
import { guardFunctors } from "../functors/index.ts";

/** The guard's own functors, and for any other of `names` the one from the module beside the policy. */
export async function functorsFor(policyFile: string, names: readonly string[]): Promise<Functors> {
  const own = names.filter((name) => !Object.hasOwn(guardFunctors, name)).map((name) => ({ name }));
  return { ...guardFunctors, ...(await loadFunctors(policyFile, { functors: own })) };
}
