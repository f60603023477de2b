/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What Kubernetes's API server has said of this node's pods. aet-pods keeps a note for each, in a
 * file that is named by the pod's UID, so that no other program needs the network or a token.
 *
 * A note is written as labels are. Its keys are the names of attributes, and SIZE_KEY with the
 * name of each container that has a size.
 */
#ifndef AET_WORKLOAD_PODS_H
#define AET_WORKLOAD_PODS_H

#include "workload.h"

#define PODS_DIR	"/run/aet-pods"
/* Below that. A deleted pod's note is moved here, and stays for a while. */
#define DELETED_DIR	"deleted"
#define MAX_NOTE_SIZE	16384
#define SIZE_KEY	"cpus:"
/* The sandbox has no name of its own, and this is cAdvisor's for it. */
#define SANDBOX_NAME	"POD"

/* A static pod's has no dashes. */
bool is_pod_uid(const char *text);
/* Give a pod, or one of its containers, the namespace and pod that kubelet has for it, if any. */
void pod_learn_name(const char *root, const char *uid, struct workload *workload);
/*
 * Likewise what its note says. False if there is none, or if that is of another pod than
 * @workload has been named after. @root is "" but in tests.
 */
bool pod_learn(const char *root, const char *uid, struct workload *workload);
/* Whether the group at @path is one that resctrl-mon has made for a pod; if so, that pod. */
bool pod_of_group(const char *root, const char *path, struct workload *workload);

#endif
