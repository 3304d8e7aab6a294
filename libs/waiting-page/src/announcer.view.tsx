import { Component, type JSX } from 'preact';
import type { Screen } from './screen.ts';

const QUIET_MS = 30_000;

interface Props {
  screen: Screen;
  message: string | undefined;
}

function newsOf({ screen, message }: Props): string {
  return [screen.heading, screen.callout, screen.notice, message].filter(Boolean).join('. ');
}

/** Tells screen readers of news at once, and of a moving rank at most twice a minute. */
export class Announcer extends Component<Props, { words?: string }> {
  private pending: ReturnType<typeof setTimeout> | undefined;

  override componentDidUpdate(before: Props): void {
    const news = newsOf(this.props);
    if (news !== newsOf(before)) this.tell(news);
    else if (this.props.screen.line?.ahead !== before.screen.line?.ahead) {
      this.pending ??= setTimeout(() => this.tell(), QUIET_MS);
    }
  }

  render(): JSX.Element {
    return (
      <p class="unseen" role="status">
        {this.state.words}
      </p>
    );
  }

  private tell(news?: string): void {
    clearTimeout(this.pending);
    this.pending = undefined;
    this.setState({ words: [news, this.props.screen.line?.ahead].filter(Boolean).join('. ') });
  }
}
