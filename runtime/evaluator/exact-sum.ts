// Sums that lose nothing, so that no order or grouping of the values can change them.

/** `mantissa` times two to the power of `exponent`. */
interface Dyadic {
  readonly mantissa: bigint;
  readonly exponent: number;
}

/** A plain number for as long as one holds the sum exactly. */
export type ExactSum = number | Dyadic;

function dyadicOf(sum: ExactSum): Dyadic {
  if (typeof sum !== "number") return sum;
  let scaled = sum;
  let exponent = 0;
  for (; !Number.isInteger(scaled); exponent -= 32) scaled *= 2 ** 32;
  return { mantissa: BigInt(scaled), exponent };
}

export function addExactly(a: ExactSum, b: ExactSum): ExactSum {
  if (typeof a === "number" && typeof b === "number") {
    const sum = a + b;
    // Taking away the larger operand is exact, so this fails whenever the sum was rounded.
    if (sum - a === b && sum - b === a) return sum;
  }
  const [first, second] = [dyadicOf(a), dyadicOf(b)];
  const exponent = Math.min(first.exponent, second.exponent);
  const aligned = (term: Dyadic): bigint => term.mantissa << BigInt(term.exponent - exponent);
  return { mantissa: aligned(first) + aligned(second), exponent };
}

/** The float nearest to the sum times two to the power of `scale`. It may be infinite. */
export function rounded(sum: ExactSum, scale = 0): number {
  if (typeof sum === "number") return sum * 2 ** scale;
  const magnitude = sum.mantissa < 0n ? -sum.mantissa : sum.mantissa;
  const cut = Math.max(0, 4 * magnitude.toString(16).length - 64);
  const top = magnitude >> BigInt(cut);
  // The lowest bit stands for all that was cut, so that the one rounding goes the right way.
  const leading = Number(top << BigInt(cut) === magnitude ? top : top | 1n);
  const exponent = sum.exponent + cut + scale;
  // In two halves, since the whole power may be out of range where the product is not.
  const half = Math.trunc(exponent / 2);
  return (sum.mantissa < 0n ? -leading : leading) * 2 ** half * 2 ** (exponent - half);
}
