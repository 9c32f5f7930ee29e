import { useState, type ReactNode } from 'react';
import type { Question } from '../../state/notices';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Field, Input } from '../../ui/Field';
import styles from './Notices.module.css';

function Confirm({
  title,
  description,
  detail,
  confirmLabel,
  danger,
  answer,
}: Question & { type: 'confirm' }): ReactNode {
  const actions = (
    <>
      <Button autoFocus={danger} onClick={() => answer(false)}>
        Cancel
      </Button>
      <Button autoFocus={!danger} type="submit" variant={danger ? 'danger' : 'primary'}>
        {confirmLabel ?? 'Continue'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={title}
      description={description}
      size={detail ? 'medium' : 'small'}
      actions={actions}
      onSubmit={() => answer(true)}
      onClose={() => answer(false)}
    >
      {detail && (
        <pre className={styles.detail} tabIndex={0}>
          {detail}
        </pre>
      )}
    </Dialog>
  );
}

function Prompt({
  title,
  label,
  initial = '',
  hint,
  confirmLabel,
  validate,
  answer,
}: Question & { type: 'prompt' }): ReactNode {
  const [text, setText] = useState(initial);
  const value = text.trim();
  const problem = value ? validate?.(value) : undefined;
  const actions = (
    <>
      <Button onClick={() => answer(undefined)}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!value || !!problem}>
        {confirmLabel ?? 'Save'}
      </Button>
    </>
  );
  return (
    <Dialog title={title} actions={actions} onSubmit={() => answer(value)} onClose={() => answer(undefined)}>
      <Field label={label} hint={hint} error={text === initial ? undefined : problem}>
        <Input value={text} onChange={(event) => setText(event.target.value)} />
      </Field>
    </Dialog>
  );
}

export function QuestionDialog({ question }: { question: Question }): ReactNode {
  return question.type === 'confirm' ? <Confirm {...question} /> : <Prompt {...question} />;
}
