export type RedisInfo = Partial<Record<string, string>>;

export function parseInfo(text: string): RedisInfo {
  return Object.fromEntries(
    [...text.matchAll(/^(\w+):(.*)$/gm)].map(([, name = '', value]) => [name, value]),
  );
}

/** Replicas that are still loading their first copy cannot acknowledge anything. */
export function onlineReplicas(info: RedisInfo): number {
  return Object.entries(info).filter(
    ([name, value]) => /^slave\d+$/.test(name) && value?.includes('state=online'),
  ).length;
}
