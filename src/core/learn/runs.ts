import type { Commit, NodeReport } from '../store/manifest';
import type { Workspace } from '../workspace';

export async function headCommit({ store, head }: Workspace): Promise<string | undefined> {
  return (await store.heads())[head];
}

/** The commits made after `since`, newest first. */
export async function commitsSince(workspace: Workspace, since: string | undefined): Promise<Commit[]> {
  const commits: Commit[] = [];
  for (let id = await headCommit(workspace); id !== undefined && id !== since; ) {
    const commit = (await workspace.store.readCommit(id)) as Commit | undefined;
    if (commit) commits.push(commit);
    id = commit?.parent ?? undefined;
  }
  return commits;
}

/** For each run after `since`, newest first, the reports of the nodes that it built. */
export async function runsSince(workspace: Workspace, since: string | undefined): Promise<NodeReport[][]> {
  const runs = new Map<string, NodeReport[]>();
  for (const { runId, reports } of await commitsSince(workspace, since)) {
    runs.set(runId, [...(runs.get(runId) ?? []), ...reports.filter(({ status }) => status === 'ran')]);
  }
  return [...runs.values()];
}
