export const EXAMPLE_ID = 'example';

/** The preference that is true until the example's welcome is dismissed. */
export const WELCOME = `${EXAMPLE_ID}/welcome`;
