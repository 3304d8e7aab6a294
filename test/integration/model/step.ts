import fc from 'fast-check';
import type { Step, World } from './line.world.ts';

export const REPLICAS = 3;

/** Every step also gets `via`, which picks its replica. */
export function step<Input>(
  name: string,
  fields: { [Field in keyof Input]: fc.Arbitrary<Input[Field]> },
  run: (world: World, input: Input & { via: number }) => Promise<void>,
): fc.Arbitrary<Step> {
  return fc.tuple(fc.record<Input>(fields), fc.nat(REPLICAS - 1)).map(([input, via]) => ({
    run: (world) => run(world, { ...input, via }),
    toString: () => `${name} ${JSON.stringify({ ...input, via })}`,
  }));
}

export async function expectConflict(reply: Promise<unknown>): Promise<void> {
  await expect(reply).rejects.toMatchObject({ code: 'conflict' });
}

/** Steps that chance would seldom put together. */
export function inTurn(...steps: fc.Arbitrary<Step>[]): fc.Arbitrary<Step> {
  return fc.tuple(...steps).map((chosen) => ({
    run: (world) => world.play(chosen),
    toString: () => chosen.join(', '),
  }));
}
