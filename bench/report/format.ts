const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function figure(value: number): string {
  return threeDigits.format(value);
}

export function count(value: number): string {
  return (Math.round(value) || 0).toLocaleString("en");
}

export function duration(microseconds: number): string {
  if (microseconds < 1000) return `${figure(microseconds)} µs`;
  return microseconds < 1e6 ? `${figure(microseconds / 1000)} ms` : `${figure(microseconds / 1e6)} s`;
}
