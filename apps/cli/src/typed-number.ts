/** Digits, perhaps in groups of three. Anything else is NaN: "1,5" and "1.000" mean different things to different people. */
export function wholeNumberIn(text: string): number {
  const digits = /^(\d+|\d{1,3}([,_]\d{3})+)$/.test(text.trim()) ? Number(text.replace(/\D/g, '')) : NaN;
  return Number.isSafeInteger(digits) ? digits : NaN;
}
