import { render } from 'preact';
import { start } from './session';
import { App } from './ui/app';

void start();
render(<App />, document.getElementById('viewer') as HTMLElement);
