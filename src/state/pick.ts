/** A question that is answered by clicking nodes. While one is open, the graph hides what would give it away. */
import { create } from 'zustand';

export interface PickState {
  /** Set while a click picks a node instead of selecting it. */
  prompt?: string;
  picked: readonly string[];
}

export const usePick = create<PickState>(() => ({ picked: [] }));

export function startPicking({ prompt, picked = [] }: { prompt: string; picked?: readonly string[] }): void {
  usePick.setState({ prompt, picked }, true);
}

export function togglePick(id: string): void {
  usePick.setState(({ picked }) => ({
    picked: picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id],
  }));
}

export function stopPicking(): void {
  usePick.setState({ picked: [] }, true);
}
