import type { ReactNode } from 'react';
import styles from './Prose.module.css';

/** About as many characters as fit on a line of the narrowest lesson. */
const SHORT = 26;

/** Code within a sentence. A short piece stays whole, where the browser would break `ORD-005` at its hyphen. */
export function Code({ children }: { children?: ReactNode }): ReactNode {
  return <code className={String(children).length <= SHORT ? styles.whole : undefined}>{children}</code>;
}

/** Text with code between backticks. It may quote data, so it is not Markdown. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split('`').map((part, index) => (index % 2 === 1 ? <Code key={index}>{part}</Code> : part));
}
