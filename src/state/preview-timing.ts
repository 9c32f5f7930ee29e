/** How long a pause in the typing starts the live preview. It stands alone so that the bench can import it. */
export const DEBOUNCE_MS = 120;
