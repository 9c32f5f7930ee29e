import { messageOf } from '../../core/diagnostic';
import type { FileChanges, FileContent, LiveFiles } from '../../core/library';
import { isUnder } from '../../core/memory';
import { hashFile, readFiles, stamped, storable, writeFiles } from './file-records';
import type { Database, StoredFile } from './schema';

interface FilesHooks {
  /** This tab's token as the writer. Throws when it is not the writer. */
  token(): string;
  onChange(): void;
  onSaved(): void;
  onSaveProblem(problem: string | undefined): void;
}

type Entries = ReadonlyMap<string, StoredFile | undefined>;

/** A project's files, held in memory so that an edit shows at once, and written through to IndexedDB. */
export class IndexedDbFiles implements LiveFiles {
  private readonly db: Database;
  private readonly project: string;
  private readonly hooks: FilesHooks;
  private readonly hashes = new Map<string, { stamp: string; hash: Promise<string> }>();
  /** Paths whose last write failed. Each later write tries them again. */
  private readonly unsaved = new Set<string>();
  private readonly files = new Map<string, StoredFile>();
  private contents: ReadonlyMap<string, FileContent> = new Map();
  private saving: Promise<unknown> = Promise.resolve();

  constructor(db: Database, project: string, hooks: FilesHooks) {
    this.db = db;
    this.project = project;
    this.hooks = hooks;
  }

  /** Takes up what is stored, which another tab may have changed. */
  async load(): Promise<void> {
    const stored = await readFiles(this.db, this.project);
    const paths = new Set([...this.files.keys(), ...stored.keys()]);
    const changed = [...paths].filter((path) => this.files.get(path)?.stamp !== stored.get(path)?.stamp);
    this.unsaved.clear();
    this.show(new Map(changed.map((path) => [path, stored.get(path)])));
  }

  /** Resolves when every edit is saved, and rejects if one cannot be. */
  async flush(): Promise<void> {
    await this.saving;
    if (this.unsaved.size > 0) await this.change({});
  }

  snapshot(): ReadonlyMap<string, FileContent> {
    return this.contents;
  }

  async list(folder: string, depth?: number): Promise<string[]> {
    return [...this.files.keys()].filter((path) => isUnder(path, folder, depth)).sort();
  }

  async read(path: string): Promise<Blob | undefined> {
    const content = this.files.get(path)?.content;
    return typeof content === 'string' ? new Blob([content]) : content;
  }

  async readText(path: string): Promise<string | undefined> {
    const content = this.files.get(path)?.content;
    return typeof content === 'string' ? content : content?.text();
  }

  async hash(path: string): Promise<string | undefined> {
    const file = this.files.get(path);
    if (!file) return undefined;
    if (this.hashes.get(path)?.stamp !== file.stamp) {
      this.hashes.set(path, { stamp: file.stamp, hash: hashFile(this.db, this.project, path, file) });
    }
    return this.hashes.get(path)?.hash;
  }

  write(path: string, content: FileContent): Promise<void> {
    return this.change({ [path]: content });
  }

  remove(path: string): Promise<void> {
    return this.change({ [path]: null });
  }

  async change(changes: FileChanges): Promise<void> {
    const token = this.hooks.token();
    const after = new Map<string, StoredFile | undefined>();
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) after.set(path, undefined);
      else
        after.set(
          path,
          stamped(typeof content === 'string' || content instanceof Blob ? content : await storable(content)),
        );
    }
    const before = new Map([...after.keys()].map((path) => [path, this.files.get(path)]));
    this.show(after);
    const saved = this.save(token, before, after);
    this.saving = Promise.allSettled([this.saving, saved]).then(() => undefined);
    await saved;
  }

  private async save(token: string, before: Entries, after: Entries): Promise<void> {
    const paths = [...this.unsaved, ...after.keys()];
    const blobs = [...after].filter(([, file]) => file?.content instanceof Blob);
    try {
      await writeFiles(this.db, this.project, token, new Map(paths.map((path) => [path, this.files.get(path)])));
    } catch (error) {
      // A data file that does not fit would make every later write fail with it, so its whole change is taken back.
      if (blobs.length > 0) {
        this.show(new Map([...before].filter(([path]) => this.files.get(path) === after.get(path))));
      } else {
        for (const path of after.keys()) this.unsaved.add(path);
        this.hooks.onSaveProblem(messageOf(error));
      }
      throw error;
    }
    for (const path of paths) this.unsaved.delete(path);
    if (this.unsaved.size === 0) this.hooks.onSaveProblem(undefined);
    this.hooks.onSaved();
    for (const [path] of blobs) await this.useStoredCopy(path);
  }

  /** A dropped file is a handle on the user's disk, which stops working when they change the original. */
  private async useStoredCopy(path: string): Promise<void> {
    const stored = await this.db.get('files', [this.project, path]);
    if (stored && stored.stamp === this.files.get(path)?.stamp) this.show(new Map([[path, stored]]));
  }

  private show(entries: Entries): void {
    if (entries.size === 0) return;
    const contents = new Map(this.contents);
    for (const [path, file] of entries) {
      if (file) {
        this.files.set(path, file);
        contents.set(path, file.content);
      } else {
        this.files.delete(path);
        this.hashes.delete(path);
        contents.delete(path);
      }
    }
    this.contents = contents;
    this.hooks.onChange();
  }
}
