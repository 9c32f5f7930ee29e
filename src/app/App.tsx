import type { ComponentType, ReactNode } from 'react';
import { DropZone } from '../features/files/DropZone';
import { Home } from '../features/projects/Home';
import { Notices } from '../features/workbench/Notices';
import { useRoute } from '../state/route';
import { lazyExport, Slot } from '../ui/Slot';
import { TooltipProvider } from '../ui/Tooltip';

/** The first whose pattern fits the hash is shown, and `Home` when none does. */
const ROUTES: readonly [RegExp, ComponentType][] = [
  [/^\/learn\b/, lazyExport(() => import('../features/learn/Learn'), 'Learn')],
  [/^\/share\//, lazyExport(() => import('../features/sharing/SharedLink'), 'SharedLink')],
];

export function App(): ReactNode {
  const Page = useRoute(({ path }) => ROUTES.find(([pattern]) => pattern.test(path))?.[1] ?? Home);
  return (
    <TooltipProvider delayDuration={400}>
      <Slot name="Freshet">
        <Page />
      </Slot>
      <DropZone />
      <Notices />
    </TooltipProvider>
  );
}
