import type { ComponentType } from 'react';
import { lazyExport } from '../../ui/Slot';

export interface DialogProps<Argument = undefined> {
  /** What `openDialog(id, argument)` was given. */
  argument: Argument;
  onClose(): void;
}

/** What `openDialog(id)` can show. Each draws its own `Dialog`. */
export const DIALOGS: Readonly<Record<string, ComponentType<DialogProps<never>>>> = {
  palette: lazyExport(() => import('../palette/Palette'), 'Palette'),
  search: lazyExport(() => import('../search/SearchDialog'), 'SearchDialog'),
  share: lazyExport(() => import('../sharing/ShareDialog'), 'ShareDialog'),
  promote: lazyExport(() => import('../environments/PromoteDialog'), 'PromoteDialog'),
  storage: lazyExport(() => import('../projects/StorageDialog'), 'StorageDialog'),
  catalog: lazyExport(() => import('../lake/CatalogDialog'), 'CatalogDialog'),
};
