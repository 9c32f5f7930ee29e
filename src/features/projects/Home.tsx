import { useEffect, useState, type ReactNode } from 'react';
import { getPreference } from '../../state/preferences';
import { useProject } from '../../state/project';
import { switchFinished, LAST_PROJECT, loadProjects, openProject } from '../../state/projects';
import { ProgressBar } from '../../ui/ProgressBar';
import { Workbench } from '../workbench/Workbench';
import { openExample } from './example';

/** The project that this tab or any other had open last, or on a first visit the example. */
async function openUsualProject(): Promise<void> {
  const own = (await loadProjects()).filter(({ hidden }) => !hidden);
  const last = [sessionStorage.getItem(LAST_PROJECT), getPreference(LAST_PROJECT)];
  const project = last.map((id) => own.find((each) => each.id === id)).find(Boolean) ?? own[0];
  if (project) await openProject(project.id);
  else await openExample();
}

let opening: Promise<void> | undefined;

/** The workbench on one of the user's own projects. */
export function Home(): ReactNode {
  const isReady = useProject(({ opened }) => opened?.info.hidden === false);
  const [failure, setFailure] = useState<unknown>();
  useEffect(() => {
    if (isReady) return;
    opening ??= switchFinished()
      .then(() => (useProject.getState().opened?.info.hidden === false ? undefined : openUsualProject()))
      .catch(setFailure)
      .finally(() => (opening = undefined));
  }, [isReady]);
  if (failure) throw failure;
  return isReady ? <Workbench /> : <ProgressBar label="Opening the project" />;
}
