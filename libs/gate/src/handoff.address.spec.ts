import fc from 'fast-check';
import { readHandoff, withMarker } from './handoff.address.ts';

test('removing the marker gives back any address byte for byte', () => {
  const targets = fc.string({ unit: fc.constantFrom(...'a?&=%+/2B') });
  const property = fc.property(targets, (target) => {
    const address = `https://shop.example/${target}`;
    expect(readHandoff(withMarker(address))).toEqual({ address, code: undefined, hasFreshMarker: true });
  });
  fc.assert(property, { seed: 1 });
});

test('takes the last code and leaves look-alikes', () => {
  expect(readHandoff('/p?fairline_code=old&my_fairline_code=1&fairline_code=new')).toEqual({
    address: '/p?my_fairline_code=1',
    code: 'new',
    hasFreshMarker: false,
  });
});
