/** Hands Monaco's questions to core/assist: completion, hover and go to definition. */
import { completeSql } from '../../../core/assist/complete-sql';
import { explainSql, type Explanation } from '../../../core/assist/explain-sql';
import type { Completion, Suggestion } from '../../../core/assist/knowledge';
import type { Span } from '../../../core/assist/outline';
import { opened } from '../../../state/project';
import { knowledgeOf } from '../knowledge';
import { languages, type editor, type IMarkdownString, type IPosition } from './api';
import { documentOf, openDocument, rangeOf, rangeOfPlace, sqlAround } from './documents';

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

function shifted<T extends Span>(span: T, by: number): T {
  return { ...span, start: span.start + by, end: span.end + by };
}

async function complete(model: editor.ITextModel, position: IPosition): Promise<Completion | undefined> {
  const document = documentOf(model.uri);
  if (!document) return undefined;
  const around = sqlAround(document, position);
  const offset = model.getOffsetAt(position);
  const knowledge = await knowledgeOf(document.path);
  return around && shifted(completeSql(around.sql, offset - around.base, knowledge), around.base);
}

async function explain(model: editor.ITextModel, position: IPosition): Promise<Explanation | undefined> {
  const document = documentOf(model.uri);
  if (!document) return undefined;
  const around = sqlAround(document, position);
  const offset = model.getOffsetAt(position);
  const knowledge = await knowledgeOf(document.path);
  const found = around && explainSql(around.sql, offset - around.base, knowledge);
  if (!found) return undefined;
  const { definition } = found;
  const inModel = definition && 'start' in definition ? shifted(definition, around.base) : definition;
  return { ...shifted(found, around.base), definition: inModel };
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
      const completion = await complete(model, position);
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
      const found = await explain(model, position);
      return found && { range: rangeOf(model, found), contents: hoverText(found.title, found.notes) };
    },
  });

  languages.registerDefinitionProvider(LANGUAGES, {
    async provideDefinition(model, position) {
      const definition = (await explain(model, position))?.definition;
      if (!definition) return undefined;
      if ('start' in definition) return { uri: model.uri, range: rangeOf(model, definition) };
      const text = await opened().workspace.files.readText(definition.file);
      const target = text === undefined ? undefined : openDocument(definition.file, 'file', text);
      const range = target && rangeOfPlace(target, definition);
      return range && { uri: target.model.uri, range };
    },
  });
}
