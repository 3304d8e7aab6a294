import { defer, type Observable, Subject, takeUntil } from 'rxjs';
import { type RunHelpers, TestScheduler } from 'rxjs/testing';
import { workLoop } from './work-loop.ts';

/** Asserts at which frames steps begin. Steps take their outcomes in turn, and the last one repeats. */
function expectSteps(
  wakes: string,
  outcomes: (helpers: RunHelpers) => Observable<number>[],
  expected: string,
) {
  const scheduler = new TestScheduler((actual, wanted) => expect(actual).toEqual(wanted));
  scheduler.run((helpers) => {
    const starts$ = new Subject<string>();
    const steps = outcomes(helpers);
    const step = () =>
      defer(() => {
        starts$.next('s');
        return (steps.length > 1 ? steps.shift() : steps[0]) as Observable<number>;
      });
    helpers.expectObservable(starts$).toBe(expected);
    const loop$ = workLoop({ step, wake$: helpers.hot(wakes), gapMs: 2, onError: () => 5 }, scheduler);
    helpers.expectObservable(loop$.pipe(takeUntil(helpers.hot('15ms x')))).toBe('15ms |');
  });
}

it('runs again when the step says that more is due', () => {
  expectSteps('', ({ cold }) => [cold('-(a|)', { a: 3 })], 's---s---s---s');
});

it('keeps wakes that arrive during a step, and answers them with one step after the gap', () => {
  expectSteps('-ww', ({ cold }) => [cold('---(a|)', { a: Infinity })], 's----s');
});

it('answers a wake at once when it has been idle', () => {
  expectSteps('--------w', ({ cold }) => [cold('-(a|)', { a: Infinity })], 's-------s');
});

it('goes on after a failed step', () => {
  expectSteps('', ({ cold }) => [cold('-#'), cold('(a|)', { a: Infinity })], 's-----s');
});
