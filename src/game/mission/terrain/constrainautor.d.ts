// The types of @kninnug/constrainautor are its TypeScript source, which does not compile under our settings. The
// `imports` of package.json put these in their place.
import type Delaunator from 'delaunator';

declare const Constrainautor: new (delaunay: Delaunator<ArrayLike<number>>, edges: number[][]) => unknown;
export default Constrainautor;
