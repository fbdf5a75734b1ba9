export function percentile(values, share) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? null;
}

// Each load script takes its options as one JSON argument, and prints its figures as JSON.
export const options = JSON.parse(process.argv[2]);

// Each empty line before the figures marks where a measured part begins.
export const mark = () => process.stdout.write("\n");

export function report(figures) {
  process.stdout.write(`${JSON.stringify(figures)}\n`, () => process.exit(0));
}
