// `sasy/dl`: the type of an imported policy, for a tsconfig's `types`.
declare module "*.dl" {
  const policy: import("sasy").Policy;
  export default policy;
}
