import { toast } from '../../state/notices';
import { whenOpened } from '../../state/project';
import { runTask } from '../../state/run';
import { chooseFiles, type ChosenFile } from './choose-files';

/** It takes its turn among the runs, so a Run pressed a moment later finds the files there. */
export async function addFiles(chosen: readonly ChosenFile[] | Promise<ChosenFile[]>, folder?: string): Promise<void> {
  await whenOpened();
  const { errors = [] } = await runTask('add files', async () => {
    const { addToProject } = await import('./add-to-project');
    await addToProject(await chosen, folder);
    return {};
  });
  for (const error of errors) toast(`Nothing was added. ${error}`, { tone: 'error' });
}

export async function browseForFiles(folder?: string): Promise<void> {
  const chosen = await chooseFiles();
  if (chosen.length > 0) await addFiles(chosen, folder);
}
