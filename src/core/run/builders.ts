import type { Body } from '../project/model';
import type { Builder } from './model';

export type RunnableBody = Exclude<Body, { type: 'broken' | 'unsupported' }>;

/** Loaded on first use: a run with nothing to do needs none, and a project with no Python never loads that one. */
export const BUILDERS: { [B in RunnableBody as B['type']]: () => Promise<Builder<B>> } = {
  source: async () => (await import('./build-source')).buildSource,
  lake: async () => (await import('../lake/remote-project')).buildLakeSource,
  sql: async () => (await import('./build-sql')).buildSql,
  python: async () => (await import('../python/build-python')).buildPython,
  rule: async () => (await import('../rules/build-rule')).buildRule,
  profile: async () => (await import('../rules/build-profile')).buildProfile,
};
