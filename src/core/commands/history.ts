import { UserError } from '../diagnostic';
import { moved } from '../edit/rename/move-records';
import { asUnwritten, commitsFrom, moveHead, newCommit, readCommit } from '../store/commits';
import type { Commit } from '../store/manifest';
import { listOf } from '../words';
import type { Handler } from './model';
import { renameNode } from './rename';

export const history: Handler = async ({ workspace: { store, head } }) => {
  const commits = await commitsFrom(store, (await store.heads())[head]);
  const runs = commits.map(({ id, at, command, reports }) => ({ id, at, command, nodes: reports }));
  const lines = runs.map(({ id, at, command, nodes }) => {
    const ran = listOf(
      nodes.map((node) => (node.status === 'failed' ? `${node.id} (failed)` : node.id)),
      3,
    );
    return `${id.slice(0, 8)}  ${at.slice(0, 19).replace('T', ' ')}  ${command}${ran ? `: ${ran}` : ''}`;
  });
  return { lines: lines.length > 0 ? lines : ['Nothing has run yet.'], data: { runs } };
};

/** The run that made what a commit holds, looking through any undos. */
export function madeBy(commit: Commit | undefined, commits: readonly Commit[]): Commit | undefined {
  return commit?.restores === undefined
    ? commit
    : madeBy(
        commits.find(({ id }) => id === commit.restores),
        commits,
      );
}

/** An undo is a commit of its own, so the run that it takes back can be brought back in turn. */
export const undo: Handler = async ({ workspace, signal }, args) =>
  workspace.store.exclusively(async () => {
    const { store, head, clock } = workspace;
    const commits = await commitsFrom(store, (await store.heads())[head]);
    const [last] = commits;
    const wanted = args.option('to');
    const undone = madeBy(last, commits);
    if (!last || (!undone && wanted === undefined)) throw new UserError('There is no run to undo.');
    if (undone?.renamed && wanted === undefined)
      return renameNode(workspace, undone.renamed.to.id, undone.renamed.from.id, undone.parent ?? '');

    const matches = wanted === undefined ? [] : commits.filter(({ id }) => id.startsWith(wanted));
    if (wanted !== undefined && matches.length !== 1)
      throw new UserError(`"${wanted}" is not one of the runs that are kept.`, { fix: '`history` lists them.' });
    const targetId = matches[0]?.id ?? undone?.parent ?? null;
    const target =
      targetId === null ? undefined : commits.some(({ id }) => id === targetId) && (await readCommit(store, targetId));
    if (targetId !== null && !target) throw new UserError('The run before that one is no longer kept.');

    const { nodes = {}, trash = [], unfinished, environment } = target || {};
    const command = wanted === undefined ? `undo (${undone?.command})` : `undo --to ${wanted}`;
    const commit = newCommit(last, clock.now(), {
      command,
      nodes: asUnwritten(nodes),
      trash,
      unfinished,
      environment: environment ?? last.environment,
      restores: targetId ?? '',
    });
    // The files keep the names that they have been given since.
    const renames = commits
      .slice(0, commits.findIndex(({ id }) => id === targetId) + 1)
      .slice(0, -1)
      .flatMap(({ renamed }) => renamed ?? []);
    await moveHead(
      store,
      head,
      renames.reduceRight((held, move) => moved(held, move, clock.now()), commit),
    );
    const said = wanted === undefined ? `Undid \`${undone?.command}\`.` : `Went back to the results of ${wanted}.`;
    return {
      lines: [
        `${said} Files are unchanged, so some nodes may be stale now.`,
        `To take this back: undo --to ${last.id.slice(0, 8)}`,
      ],
      data: { restored: targetId },
    };
  }, signal);
