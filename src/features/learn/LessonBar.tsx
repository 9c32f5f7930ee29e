import {
  ChevronDown,
  ChevronLeft,
  ChevronRight,
  Copy,
  Download,
  Ellipsis,
  FolderInput,
  LayoutGrid,
  RotateCcw,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Step } from '../../core/learn/model';
import { confirm, toast, toastError } from '../../state/notices';
import { useProject } from '../../state/project';
import { createProject } from '../../state/projects';
import { navigate } from '../../state/route';
import { Button, IconButton } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { freeProjectName, switchToProject } from '../projects/project-actions';
import type { StepProps } from './Lesson';
import styles from './Lesson.module.css';
import { chapterOf, exportProgress, pathTo, saveProgress, useProgress, type Shelved } from './shelf';
import { prepareStep } from './sitting';

async function restartStep(shelved: Shelved, step: Step): Promise<void> {
  const description = "Your edits in this chapter are replaced with the chapter's own files, as the step begins.";
  if (await confirm('Restart this step?', { description, confirmLabel: 'Restart' })) {
    await prepareStep(shelved, step, { afresh: true });
  }
}

async function resetChapter(shelved: Shelved): Promise<void> {
  const description =
    'Your edits and your progress in this chapter are removed. Other chapters and projects stay as they are.';
  if (!(await confirm('Reset this chapter?', { description, confirmLabel: 'Reset', danger: true }))) return;
  saveProgress(shelved, { steps: {}, at: undefined });
  navigate(pathTo(shelved, chapterOf(shelved).steps[0]?.id));
}

async function keepAsProject(shelved: Shelved): Promise<void> {
  const files = Object.fromEntries(useProject.getState().files);
  const name = freeProjectName(chapterOf(shelved).title);
  await switchToProject(await createProject(name, files, shelved.isAdded ? { trusted: false } : {}));
  toast(`${name} is now a project of your own. Press Run to build it.`);
}

async function copyLink(): Promise<void> {
  await navigator.clipboard.writeText(location.href);
  toast('Copied the link to this step.');
}

export function LessonBar({ shelved, step }: StepProps): ReactNode {
  const { title, steps } = chapterOf(shelved);
  const progress = useProgress(shelved);
  const disabled = useProject(({ role }) => role !== 'writer');
  const index = steps.indexOf(step);
  const go = (place: number): void => navigate(pathTo(shelved, steps[place]?.id));
  return (
    <nav className={styles.bar} aria-label="Steps">
      <IconButton icon={LayoutGrid} label="All chapters" onClick={() => navigate('/learn')} />
      <Menu
        trigger={
          <Button variant="ghost">
            Step {index + 1} of {steps.length}
            <ChevronDown aria-hidden />
          </Button>
        }
        items={[
          { heading: title },
          ...steps.map((each, place) => ({
            label: `${place + 1}. ${each.title}`,
            checked: progress.steps[each.id]?.passedAt !== undefined,
            onSelect: () => go(place),
          })),
        ]}
      />
      <span className={styles.spacer} />
      <IconButton icon={ChevronLeft} label="Previous step" disabled={index === 0} onClick={() => go(index - 1)} />
      <IconButton
        icon={ChevronRight}
        label="Following step"
        disabled={index === steps.length - 1}
        onClick={() => go(index + 1)}
      />
      <Menu
        align="end"
        trigger={<Button variant="ghost" icon={Ellipsis} aria-label="Chapter menu" />}
        items={[
          { label: 'Restart this step', icon: RotateCcw, disabled, onSelect: () => restartStep(shelved, step) },
          { label: 'Copy the link to this step', icon: Copy, onSelect: () => copyLink().catch(toastError) },
          'separator',
          { label: 'Keep as a project', icon: FolderInput, onSelect: () => keepAsProject(shelved).catch(toastError) },
          { label: 'Export progress', icon: Download, onSelect: () => exportProgress().catch(toastError) },
          'separator',
          { label: 'Reset this chapter', danger: true, disabled, onSelect: () => resetChapter(shelved) },
        ]}
      />
    </nav>
  );
}
