import { useEffect, useState } from 'preact/hooks';

/** The parts of an address such as `#/queues/sale/settings`. */
export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    addEventListener('hashchange', follow);
    follow();
    return () => removeEventListener('hashchange', follow);
  }, []);
  return hash.split('/').slice(1);
}

export function queueLink(name: string, tab = ''): string {
  return `#/queues/${name}${tab && `/${tab}`}`;
}
