// The paths that only commits have, and that are or lie in a file or a folder.
// $path: its path. $is_whole: false if that may be only the end of one.
MATCH (file:File) WHERE file.only_committed
WITH file.path AS path, '/' + file.path + '/' AS slashed
WHERE $path = '.' OR slashed STARTS WITH ('/' + $path + '/')
   OR (NOT $is_whole AND slashed CONTAINS ('/' + $path + '/'))
RETURN collect(path)
