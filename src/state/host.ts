import { create } from 'zustand';
import type { Folder } from '../core/folder/sync';
import type { PageLake } from '../core/lake/model';
import type { EngineState, Library } from '../core/library';
import type { Engine, Store } from '../core/ports';
import type { Converter } from '../core/read/model';
import type { AskToDownload, Python } from '../core/python/port';

/** The adapters behind the page. `app/` supplies them before anything is drawn. */
export interface Host {
  library: Library;
  converter: Converter;
  engineFor(store: Store): Engine;
  openFolder(handle: FileSystemDirectoryHandle): Promise<Folder>;
  lake(): Promise<PageLake>;
  startPython(ask: AskToDownload): Promise<Python>;
}

let connected: Host | undefined;

export function connectHost(adapters: Host): void {
  connected = adapters;
}

export function host(): Host {
  if (!connected) throw new Error('The page has no adapters yet.');
  return connected;
}

export const useEngine = create<EngineState>(() => ({ phase: 'off' }));
