/** The preference that holds the handle of a project's folder. */
export function folderKey(projectId: string): string {
  return `${projectId}/folder`;
}
