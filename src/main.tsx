import './ui/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { connectAdapters } from './app/connect';
import { keepForOffline } from './app/offline';
import { StartFailure } from './app/StartFailure';
import { messageOf } from './core/diagnostic';

const root = createRoot(document.getElementById('root') ?? document.body);
const fail = (message: string): void => root.render(<StartFailure message={message} />);

keepForOffline();
connectAdapters(fail).then(
  () =>
    root.render(
      <StrictMode>
        <App />
      </StrictMode>,
    ),
  (error: unknown) => fail(messageOf(error)),
);
