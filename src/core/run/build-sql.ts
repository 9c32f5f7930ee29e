import type { SqlBody } from '../project/model';
import { resultOf } from '../store/results';
import { openInputs } from './inputs';
import type { Builder } from './model';

export const buildSql: Builder<SqlBody> = async ({ session, body, inputs, now }) => {
  const output = await session.runScript(body.scriptAt(now), await openInputs(session, inputs), { now });
  return { result: await resultOf(session, output) };
};
