/** Whatever some router or file server could take for a step to another folder, however often it decodes. */
const AMBIGUOUS = /\/(\.|%2e){2}|\\|%(2f|5c|[01][\da-f]|25(25|2e|2f|5c))/i;

/** Tests a path as it was sent. Frameworks normalise paths differently, so an ambiguous one is never exempt. */
export function exemptPaths(listed: readonly string[]): (path: string) => boolean {
  const paths = listed.map((path) => new URL(path.replace(/\*$/, ''), 'http://site').pathname);
  const folders = paths.filter((path) => path !== '/' && path.endsWith('/'));
  return (path) =>
    (paths.includes(path) || folders.some((folder) => path.startsWith(folder))) && !AMBIGUOUS.test(path);
}
