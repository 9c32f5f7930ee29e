import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useDiagnostics } from '../../../state/diagnostics';
import { useProject } from '../../../state/project';
import { useTheme } from '../../../state/theme';
import { useView } from '../../../state/view';
import { useEditor, type Mode } from '../editor-state';
import type { editor } from './api';
import styles from './CodeEditor.module.css';
import { createEditor } from './create-editor';
import { documentOf, openDocument, rangeOfPlace } from './documents';
import { underline } from './problems';
import { applyTheme } from './theme';

interface CodeEditorProps {
  path: string;
  mode: Mode;
  fileText: string;
  /** Shown in place of the file's own text. */
  shown?: string;
  /** Why it cannot be edited, if it cannot. */
  readOnly?: string;
}

export function CodeEditor({ path, mode, fileText, shown, readOnly }: CodeEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [code, setCode] = useState<editor.IStandaloneCodeEditor>();
  const theme = useTheme((state) => state.theme);
  const diagnostics = useDiagnostics();
  const surveying = useProject((state) => state.surveying);
  const reveal = useView((state) => state.reveal);

  useLayoutEffect(() => applyTheme(theme), [theme]);

  useLayoutEffect(() => {
    const created = host.current ? createEditor(host.current) : undefined;
    setCode(created);
    return () => created?.dispose();
  }, []);

  useLayoutEffect(() => {
    // A keystroke can come between a render and its effect, and text from before it must not go back in.
    const latest = useProject.getState().files.get(path);
    const document = openDocument(path, mode, typeof latest === 'string' ? latest : fileText, shown);
    const previous = documentOf(code?.getModel()?.uri);
    if (!code || previous === document) return;
    if (previous) previous.viewState = code.saveViewState();
    code.setModel(document.model);
    code.restoreViewState(document.viewState ?? null);
  }, [code, path, mode, fileText, shown]);

  useLayoutEffect(() => {
    // The rows of a data file are easier to read side by side than wrapped.
    const wordWrap = /\.(ya?ml|py|sql|md)$/i.test(path) ? 'on' : 'off';
    code?.updateOptions({ wordWrap, readOnly: !!readOnly, readOnlyMessage: { value: readOnly ?? '' } });
  }, [code, path, readOnly]);

  useEffect(() => {
    const document = documentOf(code?.getModel()?.uri);
    if (document && !surveying) underline(document, diagnostics);
  }, [code, path, mode, diagnostics, surveying]);

  useEffect(() => {
    const document = documentOf(code?.getModel()?.uri);
    if (!code || !document || reveal?.file !== path) return;
    const range = rangeOfPlace(document, reveal);
    if (!range) return useEditor.setState({ mode: 'file' });
    code.setSelection(reveal.length === undefined ? range.collapseToStart() : range);
    code.revealRangeInCenterIfOutsideViewport(range);
    code.focus();
    useView.setState({ reveal: undefined });
  }, [code, path, mode, reveal]);

  return <div ref={host} className={styles.code} data-file={path} />;
}
