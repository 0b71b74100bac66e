import { render } from 'preact';
import { followFacts } from './color-by';
import { start } from './session';
import { isLive } from './state';
import { App } from './ui/app';

void start();
if (isLive) followFacts();
render(<App />, document.getElementById('viewer') as HTMLElement);
