/** The fixed words of stored results. They stand apart from the schema, which the browser does not load. */

export const RESULTS_SCHEMA = 'fparkan-results-v1';

/** The file with a case's pictures, from the report's folder. It is named by a hash of its content. */
export const VIEW_PATH = /^views\/[0-9a-f]{16}\.js$/;

/** A mask that a finding wrote, from the report's folder. */
export const MASK_PATH = /^masks\/[0-9a-f]{16}\.png$/;

/** Of each grouping, in a case's own result. The batch's sums are of all. */
export const CAUSES_KEPT = 10;

export const JOBS = ['check', 'compare', 'diff'] as const;
export type Job = (typeof JOBS)[number];

export const TRENDS = ['worse', 'better', 'same', 'new'] as const;
export type Trend = (typeof TRENDS)[number];
