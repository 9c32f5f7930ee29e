import { create } from 'zustand';

/** Whether the files are shown, and the way to change that, which the panel supplies. */
export const useFilesPane = create(() => ({ isShown: true, toggle: (): void => {} }));
