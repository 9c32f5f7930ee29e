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
import { toastError } from '../../state/notices';
import { useProject } from '../../state/project';
import { navigate } from '../../state/route';
import { Button, IconButton } from '../../ui/Button';
import { Menu } from '../../ui/Menu';
import { copyLink, keepAsProject, resetChapter, restartStep } from './lesson-actions';
import type { StepProps } from './Lesson';
import styles from './Lesson.module.css';
import { chapterOf, exportProgress, pathTo, useProgress } from './shelf';

export function LessonBar({ shelved, step }: StepProps): ReactNode {
  const { title, steps } = chapterOf(shelved);
  const progress = useProgress(shelved);
  const disabled = useProject(({ role }) => role !== 'writer');
  const index = steps.indexOf(step);
  const isPassed = (id: string): boolean => progress.steps[id]?.passedAt !== undefined;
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
            checked: isPassed(each.id),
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
      <div className={styles.track} aria-hidden>
        {steps.map(({ id }) => (
          <span key={id} data-passed={isPassed(id)} data-current={id === step.id} />
        ))}
      </div>
    </nav>
  );
}
