/* espalier-layout: reads a graph in DOT, has dot place it, and writes each node's centre as two doubles, in the order
 * in which the nodes were declared. It is private to the two programs, which are built with it. */
#include <gvc.h>
#include <stdio.h>
#include <unistd.h>

enum { LIFETIME = 120 }; /* seconds, in case the parent dies before it can stop us */

int main(void) {
  alarm(LIFETIME);
  GVC_t *context = gvContext();
  Agraph_t *graph = agread(stdin, NULL);
  if (graph == NULL || gvLayout(context, graph, "dot") != 0)
    _exit(1);
  for (Agnode_t *node = agfstnode(graph); node != NULL; node = agnxtnode(graph, node)) {
    const double centre[] = {ND_coord(node).x, -ND_coord(node).y};
    fwrite(centre, sizeof centre, 1, stdout);
  }
  _exit(fflush(stdout) != 0); /* freeing the layout would only take time */
}
