import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Screen } from './screen.ts';

const QUIET_MS = 30_000;

/** Tells screen readers of news at once, and of a moving rank at most twice a minute. */
export function Announcer({ screen, message }: { screen: Screen; message: string | undefined }): JSX.Element {
  const news = [screen.heading, screen.callout, screen.notice, message].filter(Boolean).join('. ');
  const ahead = screen.line?.ahead;
  const [words, setWords] = useState('');
  const told = useRef({ news, ahead, atMs: performance.now() });

  useLayoutEffect(() => {
    const isNews = news !== told.current.news;
    const tell = (): void => {
      told.current = { news, ahead, atMs: performance.now() };
      setWords([isNews && news, ahead].filter(Boolean).join('. '));
    };
    if (isNews) return tell();
    if (ahead === told.current.ahead) return;
    const timer = setTimeout(tell, told.current.atMs + QUIET_MS - performance.now());
    return () => clearTimeout(timer);
  }, [news, ahead]);

  return (
    <p class="unseen" role="status">
      {words}
    </p>
  );
}
