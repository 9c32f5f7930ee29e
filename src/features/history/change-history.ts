import { toast } from '../../state/notices';
import { runCommand } from '../../state/run';

/** Runs `undo` or `trash`, and says what it did. */
export async function changeHistory(...argv: string[]): Promise<void> {
  const { lines = [], errors = [] } = await runCommand(argv);
  if (errors.length === 0 && lines[0]) toast(lines[0]);
}
