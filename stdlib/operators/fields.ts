// The operations that fields, `has` and annotations are lowered to. A policy cannot call them by name.
import type { Operation, PrimitiveType } from "../operation.ts";

const signatures = {
  fieldText: ["symbol", true],
  fieldFloat: ["float", true],
  fieldNumber: ["number", true],
  fieldUnsigned: ["unsigned", true],
  fieldPresent: ["number", false],
  fieldLength: ["number", true],
  fieldLengthOrZero: ["number", false],
  fieldShown: ["symbol", false],
  shown: ["symbol", false],
  textFloat: ["float", true],
  factMissing: ["symbol", true],
} as const satisfies Record<string, readonly [result: PrimitiveType, fallible: boolean]>;

export type FieldOperation = keyof typeof signatures;

/** The operation that reads a field as each type. */
export const fieldReaders: Readonly<Record<PrimitiveType, FieldOperation>> = {
  symbol: "fieldText",
  float: "fieldFloat",
  number: "fieldNumber",
  unsigned: "fieldUnsigned",
};

export function fieldOperation(exportName: FieldOperation, parameters: readonly PrimitiveType[]): Operation {
  const [result, fallible] = signatures[exportName];
  const name = exportName.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return { name, family: "fields", exportName, parameters, result, fallible };
}

/** Whether its arguments are JSON text and then the steps to a field. */
export function takesSteps({ family, name }: Operation): boolean {
  return family === "fields" && name.startsWith("field_");
}
