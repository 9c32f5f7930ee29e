import { X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { dismissToast, useNotices, type Toast } from '../../state/notices';
import { Banner } from '../../ui/Banner';
import { Button } from '../../ui/Button';
import styles from './Notices.module.css';
import { QuestionDialog } from './QuestionDialog';

const SHOWN_MS = 5000;
const SHOWN_LONGER_MS = 12_000;

function ToastView({ toast: { id, message, tone, action } }: { toast: Toast }): ReactNode {
  const [isHeld, setHeld] = useState(false);
  useEffect(() => {
    if (isHeld) return;
    const timer = setTimeout(dismissToast, action || tone === 'error' ? SHOWN_LONGER_MS : SHOWN_MS, id);
    return () => clearTimeout(timer);
  }, [id, action, tone, isHeld]);

  function act(): void {
    dismissToast(id);
    action?.run();
  }

  const buttons = (
    <>
      {action && (
        <Button size="small" onClick={act}>
          {action.label}
        </Button>
      )}
      <Button variant="ghost" size="small" icon={X} aria-label="Dismiss" onClick={() => dismissToast(id)} />
    </>
  );
  return (
    <div
      className={styles.toast}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      <Banner floating tone={tone} action={buttons}>
        <span className={styles.message}>{message}</span>
      </Banner>
    </div>
  );
}

export function Notices(): ReactNode {
  const { toasts, questions } = useNotices();
  const [question] = questions;
  return (
    <>
      <section className={styles.toasts} aria-label="Notifications" aria-live="polite" data-pane>
        {toasts.map((toast) => (
          <ToastView key={toast.id} toast={toast} />
        ))}
      </section>
      {question && <QuestionDialog key={question.id} question={question} />}
    </>
  );
}
