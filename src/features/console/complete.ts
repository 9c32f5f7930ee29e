/** What Tab does to the word before the cursor: it grows as far as all of the candidates that fit agree. */
export function complete(
  before: string,
  candidates: readonly string[],
): { text: string; options: string[] } | undefined {
  const word = /[\p{L}\p{N}_./-]+$/u.exec(before)?.[0];
  const options = word ? [...new Set(candidates)].filter((each) => each.startsWith(word) && each !== word).sort() : [];
  const [first, last] = [options[0], options.at(-1)];
  if (!word || !first || !last) return undefined;
  let shared = 0;
  while (shared < first.length && first[shared] === last[shared]) shared += 1;
  return { text: before.slice(0, -word.length) + first.slice(0, shared), options: options.length > 1 ? options : [] };
}
