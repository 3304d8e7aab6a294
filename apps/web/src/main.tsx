import { render } from 'preact';
import { createClient } from '#client';
import { WaitingPage } from './waiting.page.tsx';

// The page is at <base>/q/<queue>, whatever path a proxy has given <base>.
const queue = decodeURIComponent(location.pathname.slice(location.pathname.lastIndexOf('/') + 1));

render(<WaitingPage client={createClient({ url: '..', queue })} />, document.body);
