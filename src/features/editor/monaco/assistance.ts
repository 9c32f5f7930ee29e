/** Hands Monaco's questions to core/assist: completion, hover and go to definition. */
import { complete, explain, type Cursor } from '../../../core/assist/assist';
import type { Knowledge, Suggestion } from '../../../core/assist/knowledge';
import { opened } from '../../../state/project';
import { knowledgeOf, probeType } from '../knowledge';
import { languages, type editor, type IMarkdownString, type IPosition } from './api';
import { cursorAt, documentOf, openDocument, rangeOf, rangeOfPlace } from './documents';

const LANGUAGES = ['yaml', 'sql'];
const { CompletionItemKind: Kind } = languages;
const KINDS: Record<Suggestion['kind'], languages.CompletionItemKind> = {
  column: Kind.Field,
  table: Kind.Struct,
  node: Kind.Module,
  function: Kind.Function,
  keyword: Kind.Keyword,
  type: Kind.TypeParameter,
  key: Kind.Property,
  value: Kind.Value,
};

/** Asks about the text as it is at the call, since typing may go on while the project is surveyed. */
async function ask<T>(
  question: (cursor: Cursor, knowledge: Knowledge) => T,
  model: editor.ITextModel,
  position: IPosition,
): Promise<T | undefined> {
  const path = documentOf(model.uri)?.path;
  const cursor = cursorAt(model, position);
  return path === undefined ? undefined : question(cursor, await knowledgeOf(path));
}

/** Hovers are Markdown, and a project's own words must stay words. */
function hoverText(title: string, notes: readonly string[]): IMarkdownString[] {
  const fence = '`'.repeat(Math.max(2, ...(title.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  const escaped = notes.map((note) => ({ value: note.replace(/[!-/:-@[-`{-~]/g, '\\$&') }));
  return [{ value: `${fence}sql\n${title}\n${fence}` }, ...escaped];
}

export function addAssistance(): void {
  languages.registerCompletionItemProvider(LANGUAGES, {
    triggerCharacters: ['.', "'", '{'],
    async provideCompletionItems(model, position) {
      const offset = model.getOffsetAt(position);
      const completion = await ask(complete, model, position);
      if (!completion) return undefined;
      // The user may have typed on meanwhile, so columns are counted from the position that was asked about.
      const { lineNumber, column } = position;
      const range = {
        startLineNumber: lineNumber,
        startColumn: column + completion.start - offset,
        endLineNumber: lineNumber,
        endColumn: column + completion.end - offset,
      };
      const suggestions = completion.suggestions.map(({ label, kind, insert = label, detail, help }, rank) => ({
        label: { label, description: detail },
        kind: KINDS[kind],
        insertText: insert,
        filterText: insert.startsWith('"') ? `${label} ${insert}` : label,
        documentation: help,
        sortText: String(rank).padStart(5, '0'),
        range,
      }));
      return { suggestions };
    },
  });

  languages.registerHoverProvider(LANGUAGES, {
    async provideHover(model, position) {
      const found = await ask(explain, model, position);
      const path = documentOf(model.uri)?.path;
      if (!found || path === undefined) return undefined;
      const type = found.typeProbe && (await probeType(path, found.typeProbe));
      const title = type ? `${found.title} ${type}` : found.title;
      return { range: rangeOf(model, found), contents: hoverText(title, found.notes) };
    },
  });

  languages.registerDefinitionProvider(LANGUAGES, {
    async provideDefinition(model, position) {
      const definition = (await ask(explain, model, position))?.definition;
      if (!definition) return undefined;
      if ('start' in definition) return { uri: model.uri, range: rangeOf(model, definition) };
      const text = await opened().workspace.files.readText(definition.file);
      const target = text === undefined ? undefined : openDocument(definition.file, 'file', text);
      const range = target && rangeOfPlace(target, definition);
      return range && { uri: target.model.uri, range };
    },
  });
}
