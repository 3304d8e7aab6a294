import 'uplot/dist/uPlot.min.css';
import './theme.css';
import './layout.css';
import { render } from 'preact';
import { App } from './app.view.tsx';

render(<App />, document.body);
