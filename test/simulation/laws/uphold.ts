export function uphold(holds: unknown, law: string, subject = "") {
  if (!holds) throw new Error(`Broken: ${law}. ${subject}`);
}
